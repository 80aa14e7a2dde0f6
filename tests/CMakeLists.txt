# Unit and end-to-end tests.
