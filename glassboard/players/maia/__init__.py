"""Maia: networks that predict what people of one rating play."""
