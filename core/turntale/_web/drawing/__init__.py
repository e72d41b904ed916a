"""The geometry of what is drawn. The markup is in `templates/blocks.html`."""
