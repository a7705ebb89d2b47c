"""The pages, forms and API routes, by subject."""
