"""Links and mail addresses, which no model should edit."""

LINK = r"(?:https?://|www\.)[!-~]+|(?<![!-~])[!-?A-~]+@[!-~]+"
