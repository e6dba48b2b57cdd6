# shellcheck shell=bash
# Ends a call whose command made bash drop the rest of its turn.
{
  {
    @FINISH@
  } >&31- 2>&32- 30<&-
  @REPORT@
} </dev/null
