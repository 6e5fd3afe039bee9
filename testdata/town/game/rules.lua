-- Whether the door's key field leads to a Key.
---@param door Entity
---@return boolean
function has_key(door)
  local key = door.Door.key
  return key ~= nil and key.Key ~= nil
end
