"""The people and terms of a text, and who is being talked about."""
