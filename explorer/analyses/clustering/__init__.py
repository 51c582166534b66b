"""Clusters, trees and maps of documents, and comparisons between them."""
