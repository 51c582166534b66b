"""The document model: tokens, fields, scopes and the folder on disk."""
