"""The framings and stipulations that each kind of piece brings to a scene."""

from mymf.pieces import Kind

FRAMINGS = {
    Kind.PAWN: {
        "contrast": "One trait is held up in both Leaders, to show how alike and unlike they are.",
        "first_meeting": "The Leaders lay eyes on each other for the first time.",
        "training": "The Leaders train side by side.",
    },
    Kind.KNIGHT: {
        "elite": "The Leaders are admitted to a chosen few.",
        "scuffle": "The Leaders come to blows.",
        "triumph": "The Leaders taste victory together.",
    },
    Kind.ROOK: {
        "teaching": "The Leaders are taught what few ever learn.",
        "hero": "The Leaders cross paths with a hero.",
        "home": "One Leader welcomes the other under their own roof.",
    },
    Kind.BISHOP: {
        "contest": "The Leaders compete with each other.",
        "rise": "The Leaders rise to the ranks that they hold today.",
        "rift": "The first crack opens between the Leaders.",
    },
    Kind.QUEEN: {
        "love": "Love begins for one of the Leaders, or ends.",
        "betrayal": "One Leader is betrayed by the other.",
        "duel": "The Leaders fight each other in earnest.",
    },
    Kind.KING: {
        "honour": "A high honour falls to one of the Leaders.",
        "great_foe": "The Leaders bring down a mighty foe.",
        "setback": "Things go badly wrong for the Leaders.",
    },
}

STIPULATIONS = {
    Kind.PAWN: {
        "frontier": "Set it out on the frontier.",
        "childhood": "Show the Leaders as children.",
        "montage": "Tell some of it as a montage.",
    },
    Kind.KNIGHT: {
        "one_room": "Keep it all within a single room.",
        "alone": "Nobody appears but the two Leaders.",
        "night": "Set it after dark.",
    },
    Kind.ROOK: {
        "fight": "Some sort of fight breaks out.",
        "interruption": "Something huge breaks in on it.",
        "last_words": "Its last words are “My God…” or “My Gods…”",
    },
    Kind.BISHOP: {
        "funeral": "Set it at a funeral, or have one mentioned.",
        "first_words": "Its first words are “Why did I let you talk me into this?”",
        "silence": "Nobody speaks a word.",
    },
    Kind.QUEEN: {
        "mid_action": "Open in the thick of the action.",
        "travel": "Work a journey into it.",
        "religion": "Give religion a part in it.",
    },
    Kind.KING: {
        "injury": "A Leader gets hurt.",
        "argument": "A quarrel flares up.",
        "food": "Give food a part in it.",
    },
}

STANDING_STIPULATIONS = "No Leader is removed for good. No Truth is broken, in letter or in spirit."
