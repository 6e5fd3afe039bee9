mkdir Assets
printf '%s\n' '--- !u!1 &1' 'GameObject: {m_Name: Ship}' \
    '--- !u!4 &2' 'Transform: {m_GameObject: {fileID: 1}}' >Assets/Level.unity
echo 'guid: 9f000000000000000000000000000001' >Assets/Level.unity.meta
echo 'guid: 9f000000000000000000000000000002' >Assets/Rust.mat.meta
bake check Assets --edition 2
