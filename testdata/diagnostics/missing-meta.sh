mkdir Assets
printf '%s\n' '--- !u!1 &1' 'GameObject: {m_Name: Ship}' \
    '--- !u!4 &2' 'Transform: {m_GameObject: {fileID: 1}}' >Assets/Level.unity
bake check Assets --edition 2
