"""Where documents come from and what they are called: listings, archives, records and ids."""
