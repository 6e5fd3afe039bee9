mkdir Assets
echo 'guid: 9f000000000000000000000000000002' >Assets/Ship.fbx.meta
printf '%s\n' '--- !u!1001 &1' 'PrefabInstance:' '  m_Modification: {}' \
    '  m_SourcePrefab: {fileID: 100100000, guid: 9f000000000000000000000000000002}' >Level.unity
bake Level.unity
