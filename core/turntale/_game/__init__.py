"""What games are written with. Nothing here knows how a session is run or stored."""
