"""From bytes to text, rows, lists and random tables. Nothing here opens a path.

A reader either gives what the file's author saw, or refuses and names the place. Whatever it
leaves out, it reports through a `Note`.

Stored sessions read their files again. With `legacy`, for a file that format 2 stored, a reader
keeps those choices of 1.1.0 that the session's rolls and names of tables depend on.
"""
