--- What `seq` prints: from 1 if there is only a last number. `format` makes each line.
return function(first, last, format)
  local lines = {}
  for number = last and first or 1, last or first do
    table.insert(lines, (format or "%d\n"):format(number))
  end
  return table.concat(lines)
end
