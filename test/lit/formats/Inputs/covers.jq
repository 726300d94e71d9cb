# Reads a stored report and a new one. Fails unless the new one has the same
# schema number, and each key of the stored one with its type.

# The items of a list share one path. The names of the phases may change.
def fields:
  ["schema \(.schema)"] + [
    paths as $path
    | select($path[:-1] | index("phases") | not)
    | ($path | map(if type == "number" then "[]" else ".\(.)" end) | join(""))
      + " as " + (getpath($path) | type)
  ] | unique;

input as $stored | input as $new
| ($stored | fields) - ($new | fields)
| select(. != [])
| map("no longer produced: \(.)\n") | join("") | halt_error(1)
