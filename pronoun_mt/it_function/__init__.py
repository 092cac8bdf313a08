"""The function of English "it": anaphoric, event or pleonastic."""
