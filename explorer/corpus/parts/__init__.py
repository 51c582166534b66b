"""Parts of documents, such as speeches and chapters, as scopes and as units."""
