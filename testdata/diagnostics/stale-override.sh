mkdir Assets
echo 'guid: 9f000000000000000000000000000002' >Assets/Ship.prefab.meta
printf '%s\n' '--- !u!1 &1' 'GameObject: {m_Name: Ship}' \
    '--- !u!4 &2' 'Transform: {m_GameObject: {fileID: 1}}' >Assets/Ship.prefab
printf '%s\n' '--- !u!1001 &1' 'PrefabInstance:' '  m_Modification: {m_RemovedComponents: [{fileID: 9}]}' \
    '  m_SourcePrefab: {fileID: 100100000, guid: 9f000000000000000000000000000002}' >Level.unity
bake Level.unity
