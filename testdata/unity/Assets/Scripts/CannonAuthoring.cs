using Unity.Entities;
using UnityEngine;

public struct Cannon : IComponentData
{
    public Entity ball;
    public Entity target;
}

public class CannonAuthoring : MonoBehaviour
{
    public GameObject ball;
    public Transform target;
}

class CannonBaker : Baker<CannonAuthoring>
{
    public override void Bake(CannonAuthoring authoring)
    {
        AddComponent(GetEntity(TransformUsageFlags.Dynamic), new Cannon
        {
            ball = GetEntity(authoring.ball, TransformUsageFlags.Dynamic),
            target = GetEntity(authoring.target, TransformUsageFlags.Renderable),
        });
    }
}
