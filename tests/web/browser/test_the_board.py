"""My Enemy / My Friend on a small phone."""

from playwright.sync_api import expect

from tests.web.browser.seat import PHONE

SMALL_PHONE = PHONE | {"viewport": {"width": 360, "height": 640}}


def test_a_watcher_sees_the_last_move_marked(new_table, sit):
    table = new_table("mymf", setup="salt_crown", seed=1)
    ana = sit(table.links["Ana"], SMALL_PHONE)
    for move, piece in ("c2 to g2", "queen1"), ("i3 to i6", "rook1a"):
        ana.catch_up(table.session.answer("Cy", move))
        board = ana.page.locator(".board:visible")
        expect(board).to_contain_text(f"Last move: {move}")
        expect(board.locator("td.moved")).to_have_count(2)
        expect(board.locator("td.moved[data-token]")).to_have_attribute("data-token", piece)
    ana.check_accessible()


def test_placing_by_hand_keeps_the_piece_the_board_and_the_button_in_view(new_table, sit):
    table = new_table("mymf", setup="salt_crown", seed=1)
    for _ in range(3):
        table.session.undo(force=True)
    table.session.answer("Cy", "by_hand")
    cy = sit(table.links["Cy"], SMALL_PHONE)
    for square in "c3", "d4", "e5":
        head = table.head
        cy.page.locator(f"#now [data-square={square}]").tap()
        cy.button("Send").tap()
        cy.catch_up(head + 1)
        parts = [cy.page.locator(f"#now .first {each}") for each in ("h2", "table", ".primary")]
        for part in parts:
            expect(part).to_be_in_viewport(ratio=1)
    bar, tabs = (cy.page.locator(each).bounding_box() for each in (".bar", ".tabs"))
    title, _, button = (part.bounding_box() for part in parts)
    assert bar["height"] <= title["y"] < button["y"] + button["height"] <= tabs["y"]
