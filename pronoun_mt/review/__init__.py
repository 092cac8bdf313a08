"""Pages on which a person looks at the results."""
