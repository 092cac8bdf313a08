"""Running recovery and translation over files: in this process, in several, or on Ray."""
