echo 'class DoorBaker : Baker<Door> { void Bake(Door door) { GetEntity(Choose()); } }' >Door.cs
bake import --bakers .
