"""Transcripts and chats: who speaks when, and what in them is not speech."""
