"""What front ends share: typed lines and JSON become requests, and verbs are described."""
