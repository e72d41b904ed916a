"""What a session shows to one viewer. All of it has passed the gate for secrets."""
