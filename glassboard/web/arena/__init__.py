"""The Arena tab: any two players meet, each with its thinking on show."""
