"""Reading what a database says of itself: tables, views, columns and comments, and never rows."""
