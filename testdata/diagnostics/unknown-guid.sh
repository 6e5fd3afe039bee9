mkdir Assets Packages
echo '{"dependencies": {"com.example.doors": "1.0.0"}}' >Packages/manifest.json
printf '%s\n' '--- !u!1 &1' 'GameObject: {m_Name: Door}' \
    '--- !u!4 &2' 'Transform: {m_GameObject: {fileID: 1}}' \
    '--- !u!114 &3' 'MonoBehaviour:' '  m_GameObject: {fileID: 1}' \
    '  m_Script: {fileID: 11500000, guid: 9f000000000000000000000000000002}' >Assets/Level.unity
echo 'guid: 9f000000000000000000000000000001' >Assets/Level.unity.meta
bake check Assets --edition 2
