"""The bot's messages and pictures, built by ordinary functions that never talk to Discord.

Two kinds of text arrive already written: a refusal, and the coach's reason for a move.

The folders hold the messages of each subject, and the pictures. The files beside them hold what
every subject shares. Start with message.py, which says what a message is made of.
"""
