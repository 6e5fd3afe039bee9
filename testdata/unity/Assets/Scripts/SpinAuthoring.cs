using Unity.Entities;
using Unity.Mathematics;
using UnityEngine;

public struct RotationSpeed : IComponentData
{
    public float radiansPerSecond;
}

public class SpinAuthoring : MonoBehaviour
{
    public float degreesPerSecond = 90;

    class Baker : Baker<SpinAuthoring>
    {
        public override void Bake(SpinAuthoring authoring)
        {
            var entity = GetEntity(TransformUsageFlags.Dynamic);
            AddComponent(entity, new RotationSpeed { radiansPerSecond = math.radians(authoring.degreesPerSecond) });
        }
    }
}
