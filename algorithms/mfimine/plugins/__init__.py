"""Miners from elsewhere: users' own, and adapters for other libraries."""
