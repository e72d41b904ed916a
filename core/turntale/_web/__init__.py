"""The browser table. It knows no game and no rule.

`server` is the process that browsers talk to. It hands each request to a `worker` process, where
the other modules make the move or draw the page.

Pages work as plain forms. A page is made of *parts*, each named by a digest of what it shows, so a
live update sends only the parts that a browser does not have yet.

Only `links` and `limits` can be imported without the `web` extra.
"""
