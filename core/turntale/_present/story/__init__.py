"""The story of a session, to read and keep: its narrative in chapters, as edited, as a book."""
