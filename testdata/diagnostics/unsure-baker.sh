echo 'class DoorBaker : Baker<Door> { void Bake(Door door) { GetEntity(door.flags); } }' >Door.cs
bake import --bakers .
