"""What a line of sh or PowerShell runs, as opposed to what it only mentions.

`reader.read` turns a line into simple commands, with the help of `tokens` and
`programs`. Each of the other modules answers one question about those commands.
"""
