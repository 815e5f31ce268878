"""What any part may use. Nothing here knows of words."""
