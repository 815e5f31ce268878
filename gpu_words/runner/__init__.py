"""Long jobs: independent parts, which threads, checkpoints and clusters all run alike."""
