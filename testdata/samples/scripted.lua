local LIFT = vec(0, 1, 0)

---@param object Object
---@return table
function route(object)
  local points = {}
  for _, child in pairs(object.children) do
    table.insert(points, child.position + object.rotation * LIFT)
  end
  table.sort(points, function(a, b) return a.x < b.x end)
  return {points = points, ["end"] = find("#b"), code = object.name:gsub("(%a+) (%d+)", "%2-%1")}
end
