"""The browser table. It knows no game and no rule.

Pages are drawn on the server and work as plain forms. A page is made of *parts*, each named by a
digest of what it shows, so a live update sends only the parts that a browser does not have yet.

Only `links` can be imported without the `web` extra.
"""
