"""Everything that reads or writes the SQLite database: all the SQL, and the migrations.

Most modules here look after one table or a few, and are named for them. Their functions take a
connection, `sql`, and never commit: the caller gets the connection from `database.Database`, and
decides what goes in one transaction. `file`, `health`, `migrate` and `backup` look after the
database file as a whole. Times are Unix seconds.
"""
