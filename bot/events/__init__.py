"""Policy for events, which are club nights and knockouts. It knows nothing of Discord."""
