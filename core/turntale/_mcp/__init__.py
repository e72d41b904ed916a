"""One seat for an assistant. It makes the requests of the HTTP API, and shortens their replies."""
