-- Times are Unix seconds.

-- One row a member a server. Nothing else holds a member's id or name, so forgetting blanks this.
CREATE TABLE players (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    user_id INTEGER,
    name TEXT,
    rating INTEGER NOT NULL,
    UNIQUE (user_id, guild_id)
);

-- A challenge, and the game that it becomes.
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('challenge', 'playing', 'finished', 'cancelled')),
    cancelled TEXT,
    player0 INTEGER NOT NULL REFERENCES players,
    player1 INTEGER REFERENCES players, -- NULL for the computer, and in an open challenge
    level TEXT,
    length INTEGER NOT NULL,
    muggins INTEGER NOT NULL,
    pace TEXT NOT NULL,
    rated INTEGER NOT NULL,
    thread INTEGER NOT NULL,
    seed BLOB NOT NULL,
    salt INTEGER,
    rematch_dealer INTEGER, -- NULL where the cut decides
    moved_at REAL NOT NULL,
    due_at REAL NOT NULL,
    reminders INTEGER NOT NULL DEFAULT 0,
    wake_at REAL -- when the sweep next looks at it; NULL once it has ended
);
CREATE INDEX games_by_wake ON games (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX open_by_player0 ON games (player0) WHERE status IN ('challenge', 'playing');
CREATE INDEX open_by_player1 ON games (player1) WHERE status IN ('challenge', 'playing');

CREATE TABLE moves (
    game_id INTEGER NOT NULL REFERENCES games,
    number INTEGER NOT NULL,
    move TEXT NOT NULL,
    score0 INTEGER NOT NULL,
    score1 INTEGER NOT NULL,
    PRIMARY KEY (game_id, number)
) WITHOUT ROWID;

-- The outbox: public messages that are owed (no message_id yet), live, or stale and to be tidied.
CREATE TABLE posts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, since a nonce is made from it
    game_id INTEGER NOT NULL REFERENCES games,
    kind TEXT NOT NULL,
    about INTEGER NOT NULL, -- a deal or a seat, by kind
    stale INTEGER NOT NULL DEFAULT 0,
    channel_id INTEGER,
    message_id INTEGER,
    sent_at REAL
);
CREATE INDEX posts_by_game ON posts (game_id);

-- The id is the finishing order.
CREATE TABLE results (
    id INTEGER PRIMARY KEY,
    game_id INTEGER NOT NULL UNIQUE REFERENCES games,
    guild_id INTEGER NOT NULL,
    finished_at REAL NOT NULL,
    winner INTEGER REFERENCES players, -- NULL for the computer, as is loser
    loser INTEGER REFERENCES players,
    winner_score INTEGER NOT NULL,
    loser_score INTEGER NOT NULL,
    margin INTEGER NOT NULL,
    ending TEXT NOT NULL,
    level TEXT,
    rated INTEGER NOT NULL,
    void INTEGER NOT NULL DEFAULT 0
);

-- One member's side of a result.
CREATE TABLE scorecards (
    player_id INTEGER NOT NULL REFERENCES players,
    result_id INTEGER NOT NULL REFERENCES results,
    rating INTEGER, -- after the game; NULL, as is change, unless it counts for the rating
    change INTEGER,
    tally TEXT NOT NULL, -- JSON: engine.tally.Tally for this one game, less its zeros
    PRIMARY KEY (player_id, result_id)
) WITHOUT ROWID;

-- Running sums of scorecards, one for each book in bot/store/standings.py. They can be rebuilt.
CREATE TABLE standings (
    guild_id INTEGER NOT NULL,
    book TEXT NOT NULL,
    player_id INTEGER NOT NULL REFERENCES players,
    tally TEXT NOT NULL,
    PRIMARY KEY (guild_id, book, player_id)
) WITHOUT ROWID;

CREATE TABLE servers (
    guild_id INTEGER PRIMARY KEY,
    length INTEGER NOT NULL,
    muggins INTEGER NOT NULL,
    pace TEXT NOT NULL,
    thread INTEGER NOT NULL
);

-- The bot's own notes: its heartbeat, and a digest of the commands last synced.
CREATE TABLE notes (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
