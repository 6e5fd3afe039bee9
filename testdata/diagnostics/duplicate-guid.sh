mkdir Assets
printf '%s\n' '--- !u!1 &1' 'GameObject: {m_Name: Ship}' \
    '--- !u!4 &2' 'Transform: {m_GameObject: {fileID: 1}}' >Assets/Ship.prefab
echo 'guid: 9f000000000000000000000000000002' >Assets/Ship.prefab.meta
cp Assets/Ship.prefab Assets/Boat.prefab
cp Assets/Ship.prefab.meta Assets/Boat.prefab.meta
bake check Assets --edition 2
