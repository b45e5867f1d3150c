"""Where state lives: tables of records, pools of packed data, and the journal that undoes edits."""
