"""Taking definitions from flags, job files and templates."""
