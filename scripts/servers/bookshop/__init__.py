"""Authors and their books: as little code as possible, so that the habits are the framework's."""
