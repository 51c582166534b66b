"""Grammatical relations between words, read from dependency trees of several schemes."""
