"""The rules of club nights and knockouts, as pure values: who plays whom, and who has won."""
